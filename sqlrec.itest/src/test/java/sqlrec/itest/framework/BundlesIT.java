package sqlrec.itest.framework;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.osgi.test.common.annotation.InjectBundleContext;
import org.osgi.test.common.annotation.InjectService;
import org.osgi.test.junit5.context.BundleContextExtension;
import org.osgi.test.junit5.service.ServiceExtension;
import sqlrec.api.meter.Meters;

@ExtendWith({BundleContextExtension.class, ServiceExtension.class})
class BundlesIT {
  @InjectBundleContext BundleContext context;

  @Test
  void everyBundleIsActive() {
    assertThat(context.getBundles()).allMatch(bundle -> bundle.getState() == Bundle.ACTIVE);
  }

  @Test
  void everyComponentActivates(@InjectService ServiceComponentRuntime components) throws Exception {
    // Most components wait until their service is asked for.
    for (ServiceReference<?> service : context.getAllServiceReferences(null, "(component.id=*)")) {
      context.getService(service);
    }

    assertThat(components.getComponentDescriptionDTOs()).isNotEmpty();
    for (ComponentDescriptionDTO component : components.getComponentDescriptionDTOs()) {
      assertThat(components.getComponentConfigurationDTOs(component))
          .as(component.name)
          .singleElement()
          .satisfies(
              configuration -> {
                assertThat(configuration.failure).isNull();
                assertThat(configuration.unsatisfiedReferences).isEmpty();
                assertThat(configuration.state).isEqualTo(ComponentConfigurationDTO.ACTIVE);
              });
    }
  }

  @Test
  void theMetricsBundleHoldsAllThatAScrapeLoads(@InjectService Meters meters) {
    meters.timer("itest_duration", Map.of("name", "a")).record(1_000_000_000);

    assertThat(meters.scrape())
        .contains("itest_duration_seconds_sum{name=\"a\"} 1.0")
        .contains("jvm_gc_memory_allocated_bytes_total", "process_cpu_usage");
  }
}
