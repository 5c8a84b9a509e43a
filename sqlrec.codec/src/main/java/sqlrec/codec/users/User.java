package sqlrec.codec.users;

import org.jspecify.annotations.Nullable;
import sqlrec.api.engine.Caller;

/** Somebody who may log in, with a password, a token or either. */
public record User(Caller caller, @Nullable Secret password, @Nullable Secret token) {}
