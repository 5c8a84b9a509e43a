package sqlrec.connector.jdbc;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The drivers that come with this bundle. */
final class Drivers {
  private static final List<Class<?>> BUNDLED =
      List.of(org.postgresql.Driver.class, org.mariadb.jdbc.Driver.class, org.h2.Driver.class);

  private Drivers() {}

  static DriverSource source(PoolOptions options) throws SQLException {
    Driver driver =
        switch (options.flavor()) {
          case POSTGRES -> new org.postgresql.Driver();
          case MYSQL -> new org.mariadb.jdbc.Driver();
          case H2 -> new org.h2.Driver();
        };
    deregister();
    Map<String, String> properties = new HashMap<>(options.flavor().driverDefaults());
    properties.putAll(options.properties());
    return new DriverSource(
        driver, options.url().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), properties);
  }

  /**
   * A driver registers itself when its class loads, which keeps this bundle in memory for good.
   * Listing the drivers can itself load one.
   */
  private static void deregister() throws SQLException {
    List<Driver> ours;
    do {
      ours = DriverManager.drivers().filter(driver -> BUNDLED.contains(driver.getClass())).toList();
      for (Driver driver : ours) {
        DriverManager.deregisterDriver(driver);
      }
    } while (!ours.isEmpty());
  }
}
