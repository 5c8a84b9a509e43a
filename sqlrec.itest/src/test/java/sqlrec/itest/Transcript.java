package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Requests and their answers, with a blank line between two. A request's lines start with {@code
 * >}, and are SQL for the user {@code admin}, or {@code USER POST PATH BODY}. Its answer is the
 * last line: the status, and the rows of the last statement or of the API. A line that starts with
 * {@code #} is a comment.
 */
record Transcript(Path file, Path logins) {
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** A row may have gained columns since, as those of {@code SHOW} do. */
  void verify(Server server) throws Exception {
    for (String exchange : exchanges()) {
      JsonNode expected = JSON.readTree(exchange.lines().toList().getLast());
      JsonNode actual = ask(server, exchange);
      assertThat(covers(actual, expected)).as("%s%nis now%n%s", exchange, actual).isTrue();
    }
  }

  /** Writes this server's answers in place of any that the file has. */
  void record(Server server) throws Exception {
    List<String> answered = new ArrayList<>();
    for (String exchange : exchanges()) {
      String request = exchange.replaceFirst("\n\\{.*", "");
      answered.add(request + "\n" + ask(server, request) + "\n");
    }
    Files.writeString(file, String.join("\n", answered));
  }

  private String[] exchanges() throws Exception {
    return Files.readString(file).strip().split("\n\n");
  }

  /** Sends a request that is written as in the file. */
  JsonNode ask(Server server, String exchange) throws Exception {
    String request =
        exchange
            .lines()
            .filter(line -> line.startsWith("> "))
            .map(line -> line.substring(2))
            .collect(joining("\n"));
    boolean isSql = !request.matches("\\w+ POST .*");
    String[] words =
        (isSql
                ? "admin POST /sql/v1 "
                    + JSON.writeValueAsString(Map.of("sqls", request.split(";\n")))
                : request)
            .split(" ", 4);
    Server.Answer answer = server.post(words[2], words[3], "Authorization", loginOf(words[0]));
    assertThat(answer.body()).as(request).doesNotContain("process sql error");
    ObjectNode result = JSON.createObjectNode().put("status", answer.status());
    if (answer.status() == 200) {
      JsonNode data = JSON.readTree(answer.body()).get("data");
      result.set("rows", isSql ? data.get(data.size() - 1).get("data") : data);
    }
    return result;
  }

  private String loginOf(String user) throws Exception {
    Properties secrets = new Properties();
    try (Reader text = Files.newBufferedReader(logins)) {
      secrets.load(text);
    }
    String login = user + ":" + secrets.getProperty(user, "unknown");
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }

  private static boolean covers(JsonNode actual, JsonNode expected) {
    if (expected.isObject()) {
      return expected.propertyNames().stream()
          .allMatch(name -> covers(actual.path(name), expected.get(name)));
    }
    if (expected.isArray()) {
      return actual.isArray()
          && actual.size() == expected.size()
          && IntStream.range(0, expected.size())
              .allMatch(index -> covers(actual.get(index), expected.get(index)));
    }
    return actual.equals(expected);
  }
}
