package sqlrec.api.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;

/**
 * What a working API takes and gives.
 *
 * @param result null if its function returns no table
 */
public record ApiSignature(String name, List<ApiRequest.Input> inputs, @Nullable Schema result) {}
