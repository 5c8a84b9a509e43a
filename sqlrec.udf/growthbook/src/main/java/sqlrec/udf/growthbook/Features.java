package sqlrec.udf.growthbook;

import static java.util.Objects.requireNonNull;

import com.sdk.growthbook.evaluators.EvaluationContext;
import com.sdk.growthbook.evaluators.GBExperimentHelper;
import com.sdk.growthbook.evaluators.GBFeatureEvaluator;
import com.sdk.growthbook.evaluators.UserContext;
import com.sdk.growthbook.features.FeaturesDataModel;
import com.sdk.growthbook.kotlinx.serialization.GBValueKt;
import com.sdk.growthbook.model.GBArray;
import com.sdk.growthbook.model.GBBoolean;
import com.sdk.growthbook.model.GBExperimentResult;
import com.sdk.growthbook.model.GBFeature;
import com.sdk.growthbook.model.GBFeatureResult;
import com.sdk.growthbook.model.GBFeatureSource;
import com.sdk.growthbook.model.GBJson;
import com.sdk.growthbook.model.GBNull;
import com.sdk.growthbook.model.GBString;
import com.sdk.growthbook.model.GBValue;
import com.sdk.growthbook.model.StackContext;
import com.sdk.growthbook.serializable_model.SerializableFeaturesDataModel;
import com.sdk.growthbook.serializable_model.SerializableFeaturesDataModelKt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import kotlin.Unit;
import kotlinx.serialization.json.Json;
import kotlinx.serialization.json.JsonKt;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;

/**
 * One payload of features, decoded and evaluated by the SDK. Immutable.
 *
 * <p>The SDK's facade is made for one user on one device: it holds that user's attributes and
 * remembers every assignment. So each call gets an evaluator of its own over the shared features.
 */
final class Features {
  private final Map<String, GBFeature> definitions;
  private final Map<String, GBValue> savedGroups = new HashMap<>();

  /** Throws {@link IllegalArgumentException} if the text is not a features payload. */
  Features(String payload) {
    Json json =
        JsonKt.Json(
            Json.Default,
            options -> {
              options.setIgnoreUnknownKeys(true);
              options.setLenient(true);
              return Unit.INSTANCE;
            });
    FeaturesDataModel model =
        SerializableFeaturesDataModelKt.gbDeserialize(
            json.decodeFromString(SerializableFeaturesDataModel.Companion.serializer(), payload));
    if (model.getFeatures() == null || model.getEncryptedFeatures() != null) {
      throw new IllegalArgumentException("no readable features");
    }
    definitions = model.getFeatures();
    if (model.getSavedGroups() != null) {
      model
          .getSavedGroups()
          .forEach((id, group) -> savedGroups.put(id, GBValueKt.from(GBValue.Companion, group)));
    }
  }

  /** The features among {@code keys} that an experiment decides for the table's one row. */
  List<Assignment> assign(Table user, List<String> keys) {
    UserContext attributes =
        new UserContext(
            false, members(user.schema().fields(), Arrays.asList(user.row(0))), Map.of());
    List<Assignment> assignments = new ArrayList<>();
    for (String key : keys) {
      GBFeatureResult result = evaluator(attributes).evaluateFeature(key, Map.of());
      if (result.getSource() == GBFeatureSource.experiment) {
        GBExperimentResult drawn = requireNonNull(result.getExperimentResult());
        assignments.add(
            new Assignment(
                key,
                text(result.getGbValue()),
                requireNonNull(result.getExperiment()).getKey(),
                drawn.getVariationId(),
                drawn.getHashValue()));
      }
    }
    return assignments;
  }

  private GBFeatureEvaluator evaluator(UserContext user) {
    EvaluationContext context =
        new EvaluationContext(
            /* enabled= */ true,
            definitions,
            user,
            /* loggingEnabled= */ false,
            savedGroups,
            /* forcedVariations= */ Map.of(),
            /* trackingCallback= */ (_, _) -> Unit.INSTANCE,
            new GBExperimentHelper(),
            /* stickyBucketService= */ null,
            /* onFeatureUsage= */ null,
            /* onStickyAssignmentChanged= */ null,
            new StackContext(null, new HashSet<>()));
    return new GBFeatureEvaluator(context, Map.of());
  }

  private static Map<String, GBValue> members(List<Field> fields, List<?> cells) {
    Map<String, GBValue> members = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      if (cells.get(i) != null) {
        members.put(fields.get(i).name(), attribute(cells.get(i), fields.get(i).type()));
      }
    }
    return members;
  }

  private static GBValue attribute(@Nullable Object cell, DataType type) {
    if (cell == null) {
      return GBNull.INSTANCE;
    }
    return switch (type.kind()) {
      case BOOLEAN -> new GBBoolean((Boolean) cell);
      case TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL -> number(cell.toString());
      case ARRAY ->
          new GBArray(
              ((List<?>) cell)
                  .stream().map(element -> attribute(element, type.element())).toList());
      case ROW -> new GBJson(members(type.parts(), (List<?>) cell));
      case MAP -> {
        Map<String, GBValue> entries = new HashMap<>();
        ((Map<?, ?>) cell)
            .forEach(
                (key, value) -> entries.put(String.valueOf(key), attribute(value, type.element())));
        yield new GBJson(entries);
      }
      case VARCHAR, VARBINARY, DATE, TIME, TIMESTAMP, NULL -> new GBString(Values.text(cell, type));
    };
  }

  /** Read as the SDK reads the numbers of a condition, so that equal numbers have equal classes. */
  private static GBValue number(String text) {
    return GBValueKt.from(GBValue.Companion, Json.Default.parseToJsonElement(text));
  }

  private static @Nullable String text(@Nullable GBValue value) {
    if (value == null || value instanceof GBNull) {
      return null;
    }
    return value instanceof GBString string
        ? string.getValue()
        : GBValueKt.gbSerialize(value).toString();
  }
}
