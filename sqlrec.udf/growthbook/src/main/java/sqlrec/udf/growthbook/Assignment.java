package sqlrec.udf.growthbook;

import org.jspecify.annotations.Nullable;

/** The variation of an experiment that a user is in, and the value that it gives a feature. */
record Assignment(
    String feature,
    @Nullable String value,
    String experiment,
    int variation,
    @Nullable String userId) {}
