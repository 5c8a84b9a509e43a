package sqlrec.benchmarks;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.codec.json.Documents;
import sqlrec.codec.json.Json;
import sqlrec.codec.json.RowReader;
import sqlrec.codec.json.RowWriter;

/** Rows of four columns to and from JSON. The baselines use Jackson's streams on a record. */
public class JsonBenchmark extends Timed {
  private static final Schema SCHEMA =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("title", DataType.VARCHAR),
          new Field("channel", DataType.VARCHAR),
          new Field("score", DataType.DOUBLE));

  @Param({"300", "3000"})
  public int candidates;

  private final RowReader reader = new RowReader(SCHEMA);
  private final RowWriter writer = new RowWriter(SCHEMA);
  private final List<Item> items = new ArrayList<>();
  private Table table;
  private byte[] body;
  private Documents stored;

  /** One row. */
  public record Item(long id, String title, String channel, double score) {}

  @Setup
  public void start() {
    Random random = new Random(3);
    TableBuilder rows = new TableBuilder(SCHEMA, candidates);
    for (int i = 0; i < candidates; i++) {
      long id = random.nextInt(10_000_000);
      Item item =
          new Item(
              id, "The item that has the number " + id, "c" + id % 5, random.nextInt(10_000) / 1e4);
      items.add(item);
      rows.addRow(item.id(), item.title(), item.channel(), item.score());
    }
    table = rows.build();
    body = write();
    stored = writer.writeEach(table);
  }

  /** As from a request's body. */
  @Benchmark
  public Table readBody() throws IOException {
    try (JsonParser in = Json.parser(body, 0, body.length)) {
      in.nextToken();
      return reader.readArray(in);
    }
  }

  /** As from Redis. */
  @Benchmark
  public Table readStored() {
    return reader.readEach(
        stored,
        (_, cause) -> {
          throw cause;
        });
  }

  @Benchmark
  public List<Item> readPlain() throws IOException {
    List<Item> read = new ArrayList<>();
    try (JsonParser in = Json.parser(body, 0, body.length)) {
      in.nextToken();
      while (in.nextToken() == JsonToken.START_OBJECT) {
        read.add(readItem(in));
      }
    }
    return read;
  }

  @Benchmark
  public byte[] write() {
    return Json.bytes(out -> writer.writeArray(out, table));
  }

  @Benchmark
  public byte[] writePlain() {
    return Json.bytes(this::writeItems);
  }

  private static Item readItem(JsonParser in) throws IOException {
    long id = 0;
    String title = null;
    String channel = null;
    double score = 0;
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.nextToken();
      switch (key) {
        case "id" -> id = in.getLongValue();
        case "title" -> title = in.getText();
        case "channel" -> channel = in.getText();
        case "score" -> score = in.getDoubleValue();
        default -> in.skipChildren();
      }
    }
    return new Item(id, title, channel, score);
  }

  private void writeItems(JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (Item item : items) {
      out.writeStartObject();
      out.writeNumberField("id", item.id());
      out.writeStringField("title", item.title());
      out.writeStringField("channel", item.channel());
      out.writeNumberField("score", item.score());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
