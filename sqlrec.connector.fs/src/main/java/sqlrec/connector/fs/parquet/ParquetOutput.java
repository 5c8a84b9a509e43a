package sqlrec.connector.fs.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Writes one Parquet file. */
public record ParquetOutput(String name, Schema schema) {
  private static final long ROW_GROUP_BYTES = 32 << 20;

  /** Leaves the stream open. */
  public void writeTo(OutputStream out, Consumer<Consumer<Table>> rows) throws IOException {
    try (ParquetWriter<ParquetRecords.Row> writer =
        new Builder(new Target(out), new ParquetRecords(schema))
            .withConf(new PlainParquetConfiguration())
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withCodecFactory(new ParquetCodecs())
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .build()) {
      rows.accept(
          batch -> {
            try {
              for (int row = 0; row < batch.rowCount(); row++) {
                writer.write(new ParquetRecords.Row(batch, row));
              }
            } catch (IOException e) {
              throw unwritable(e);
            }
          });
    }
  }

  private SqlRecException unwritable(IOException failure) {
    return new SqlRecException(ErrorCode.STORE, "cannot write " + name + ": " + failure, failure);
  }

  private record Target(OutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return new Counted(out);
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }

  private static final class Counted extends PositionOutputStream {
    private final OutputStream out;
    private long position;

    Counted(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }
  }

  private static final class Builder extends ParquetWriter.Builder<ParquetRecords.Row, Builder> {
    private final ParquetRecords records;

    Builder(OutputFile file, ParquetRecords records) {
      super(file);
      this.records = records;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<ParquetRecords.Row> getWriteSupport(ParquetConfiguration unused) {
      return records;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    protected WriteSupport<ParquetRecords.Row> getWriteSupport(Configuration unused) {
      return records;
    }
  }
}
