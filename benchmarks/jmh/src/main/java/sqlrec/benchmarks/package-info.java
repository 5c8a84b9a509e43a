/** JMH benchmarks. A {@code plain} method does the same job the obvious way in Java. */
package sqlrec.benchmarks;
