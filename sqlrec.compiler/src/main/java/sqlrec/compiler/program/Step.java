package sqlrec.compiler.program;

import sqlrec.api.SqlText;

/**
 * One statement of a program.
 *
 * @param waitCount how many earlier steps must finish before it starts
 * @param successors the steps that count this one among those
 * @param degradable whether, on failure, the table that it binds may be empty
 */
public record Step(
    SqlText source,
    Action action,
    int waitCount,
    int[] successors,
    boolean degradable,
    StepMeters meters) {}
