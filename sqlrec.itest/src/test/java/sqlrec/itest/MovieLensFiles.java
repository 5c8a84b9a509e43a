package sqlrec.itest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Made-up ratings in the layouts of MovieLens. A user keeps mostly to one of four genres, and
 * mostly likes the movies in the lower half of the numbers.
 */
final class MovieLensFiles {
  static final int USERS = 200;
  static final int MOVIES = 200;
  static final List<Rating> RATINGS = draw();

  record Rating(int user, int movie, int stars, int seconds) {}

  private MovieLensFiles() {}

  /** Of a movie, or a user's favourite. */
  static int genre(int id) {
    return 15 + id % 4;
  }

  static void write100k(Path folder) throws IOException {
    write(folder, "u.data", "# as some copies start\n" + ratings("\t"));
    write(folder, "u.genre", lines(19, id -> "Genre %s|%s".formatted(id - 1, id - 1)) + "\n");
    write(folder, "u.user", lines(USERS, id -> id + "|25|F|writer|T8H1N"));
    write(
        folder,
        "u.item",
        lines(
            MOVIES,
            id ->
                "%s|%s|01-Jan-1995||%s|1%s"
                    .formatted(
                        id, title(id), "|0".repeat(genre(id)), "|0".repeat(18 - genre(id)))));
  }

  static void write1m(Path folder) throws IOException {
    write(folder, "ratings.dat", ratings("::"));
    write(folder, "users.dat", lines(USERS, id -> id + "::F::25::20::55117-1234"));
    write(
        folder,
        "movies.dat",
        lines(MOVIES, id -> "%s::%s::Genre %s".formatted(id, title(id), genre(id))));
  }

  private static String title(int movie) {
    return "Café, Le: Part %s (1995)".formatted(movie);
  }

  private static List<Rating> draw() {
    Random random = new Random(1);
    List<Rating> ratings = new ArrayList<>();
    for (int user = 1; user <= USERS; user++) {
      for (int movie = 1; movie <= MOVIES; movie++) {
        if (random.nextDouble() < (genre(user) == genre(movie) ? 0.6 : 0.02)) {
          int stars = (movie <= MOVIES / 2 ? 3 : 1) + random.nextInt(3);
          ratings.add(new Rating(user, movie, stars, 880_000_000 + random.nextInt(1000) * 3600));
        }
      }
    }
    return List.copyOf(ratings);
  }

  private static String ratings(String delimiter) {
    return lines(
        RATINGS.size(),
        number -> {
          Rating rating = RATINGS.get(number - 1);
          return IntStream.of(rating.user(), rating.movie(), rating.stars(), rating.seconds())
              .mapToObj(Integer::toString)
              .collect(joining(delimiter));
        });
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count).mapToObj(line).collect(joining("\n", "", "\n"));
  }

  private static void write(Path folder, String name, String text) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(name), text, ISO_8859_1);
  }
}
