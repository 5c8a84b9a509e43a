package sqlrec.runtime.generation;

import sqlrec.api.SqlRecException;
import sqlrec.compiler.program.Program;

/** A request, a session's statement or an {@code ASYNC} call that has begun and not ended. */
public interface Running {
  Program program();

  /** Any thread may call it. */
  void cancel(SqlRecException reason);
}
