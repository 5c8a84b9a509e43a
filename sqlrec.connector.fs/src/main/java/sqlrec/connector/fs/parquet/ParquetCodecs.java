package sqlrec.connector.fs.parquet;

import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.lz4.Lz4HadoopStreams;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import io.airlift.compress.v3.lzo.LzoHadoopStreams;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import io.airlift.compress.v3.zstd.ZstdJavaDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/**
 * Parquet's codecs in plain Java. The library's own need Hadoop's configuration and native code,
 * which would keep a replaced bundle loaded. Pages are written with Snappy.
 */
public final class ParquetCodecs implements CompressionCodecFactory {
  @FunctionalInterface
  private interface Codec {
    byte[] unpack(byte[] packed, int size) throws IOException;
  }

  @FunctionalInterface
  private interface Framing {
    InputStream unpacking(InputStream packed) throws IOException;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    return new Unpacker(
        switch (name) {
          case UNCOMPRESSED -> (packed, _) -> packed;
          case SNAPPY -> block(new SnappyJavaDecompressor());
          case ZSTD -> block(new ZstdJavaDecompressor());
          case LZ4_RAW -> block(new Lz4JavaDecompressor());
          case LZ4 -> ParquetCodecs::olderLz4;
          case GZIP -> stream(GZIPInputStream::new);
          case BROTLI -> stream(BrotliInputStream::new);
          case LZO ->
              (packed, size) ->
                  stream(new LzoHadoopStreams(size)::createInputStream).unpack(packed, size);
        });
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    return new SnappyPacker();
  }

  @Override
  public void release() {}

  /** Under one name, Spark and Hive write Hadoop's frames, and old Arrow wrote a bare block. */
  private static byte[] olderLz4(byte[] packed, int size) throws IOException {
    int firstFrame = packed.length < 2 * Integer.BYTES ? -1 : ByteBuffer.wrap(packed).getInt();
    return firstFrame > 0 && firstFrame <= size
        ? stream(new Lz4HadoopStreams(false, size)::createInputStream).unpack(packed, size)
        : block(new Lz4JavaDecompressor()).unpack(packed, size);
  }

  private static Codec block(Decompressor decompressor) {
    return (packed, size) -> {
      byte[] page = new byte[size];
      int length = decompressor.decompress(packed, 0, packed.length, page, 0, size);
      return length == size ? page : Arrays.copyOf(page, length);
    };
  }

  private static Codec stream(Framing framing) {
    return (packed, size) -> {
      try (InputStream page = framing.unpacking(new ByteArrayInputStream(packed))) {
        return page.readNBytes(size);
      }
    };
  }

  private static byte[] bytesOf(BytesInput input) throws IOException {
    return input.toInputStream().readNBytes(Math.toIntExact(input.size()));
  }

  private record Unpacker(Codec codec) implements BytesInputDecompressor {
    @Override
    public BytesInput decompress(BytesInput packed, int size) throws IOException {
      return BytesInput.from(unpack(bytesOf(packed), size));
    }

    @Override
    public void decompress(ByteBuffer input, int packedSize, ByteBuffer output, int size)
        throws IOException {
      byte[] packed = new byte[packedSize];
      input.get(packed);
      output.put(unpack(packed, size));
    }

    @Override
    public void release() {}

    private byte[] unpack(byte[] packed, int size) throws IOException {
      byte[] page = size == 0 ? new byte[0] : codec.unpack(packed, size);
      if (page.length != size) {
        throw new IOException("a page has " + page.length + " bytes, and should have " + size);
      }
      return page;
    }
  }

  private static final class SnappyPacker implements BytesInputCompressor {
    private final SnappyJavaCompressor snappy = new SnappyJavaCompressor();

    @Override
    public BytesInput compress(BytesInput input) throws IOException {
      byte[] page = bytesOf(input);
      byte[] packed = new byte[snappy.maxCompressedLength(page.length)];
      return BytesInput.from(
          packed, 0, snappy.compress(page, 0, page.length, packed, 0, packed.length));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}
  }
}
