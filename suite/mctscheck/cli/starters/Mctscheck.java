// Connects a Java 17 engine to mctscheck, by wire protocol 1. It needs no edits.
// It needs Gson (Debian: libgoogle-gson-java). Its first use takes over standard output.

import com.google.gson.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.*;

public final class Mctscheck {
  private static final Gson GSON = new GsonBuilder().serializeNulls().create();
  private static final PrintStream REPLIES =
      new PrintStream(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);

  // Standard output is for replies alone, so the engine's prints go to standard error.
  static {
    System.setOut(System.err);
  }

  /** Your own game. A state can be anything. An action is an Integer or a String. */
  public interface Game<S, A> {
    S initial();
    List<A> actions(S state);
    S apply(S state, A action);
    int player(S state);
    double payoff(S state);

    default double chance(S state, A action) {
      throw new UnsupportedOperationException("where player is 0, the game needs chance(state, action)");
    }

    default String describe(S state) { return null; }
  }

  public interface Search<G, S> {
    Result search(G game, S state, int iterations, long seed) throws Exception;
  }

  /** The action is null at the end of the game. `more` holds further fields of the reply. */
  public record Result(Object action, List<Map<String, Object>> tree, Map<String, ?> more) {
    public Result(Object action, List<Map<String, Object>> tree) { this(action, tree, Map.of()); }
    public Result(Object action) { this(action, null); }
  }

  public record Estimate(double value, Map<Integer, Double> priors) {}

  /** One of the suite's games. States and actions are ints, and values are for player +1. */
  public static final class Table {
    private static final class Row {
      int player;
      double payoff;
      List<Integer> actions = List.of();
      int[] successors;
      double[] rewards, chance;
      JsonArray observations, priors;
      Double value;
    }

    private Row[] states;
    private double discount = 1;

    /** A copy, as engines remove from it. */
    public List<Integer> actions(int state) { return new ArrayList<>(states[state].actions); }
    public int player(int state) { return states[state].player; }
    public double payoff(int state) { return states[state].payoff; }
    public double discount() { return discount; }
    public double chance(int state, int action) { return states[state].chance[place(state, action)]; }

    public int apply(int state, int action) {
      int index = place(state, action);
      return states[state].successors[index];
    }

    public double reward(int state, int action) {
      return states[state].rewards == null ? 0 : states[state].rewards[place(state, action)];
    }

    public Object observation(int state, int player) {
      JsonArray seen = states[state].observations;
      return seen == null ? new JsonPrimitive(state) : seen.get(player == 1 ? 0 : 1);
    }

    public Estimate evaluate(int state) {
      Row row = states[state];
      if (row.value == null) {
        throw new IllegalStateException("evaluate needs \"evaluator\" among the declared supports");
      }
      Map<Integer, Double> priors = new LinkedHashMap<>();
      for (JsonElement each : row.priors == null ? new JsonArray() : row.priors) {
        JsonArray pair = each.getAsJsonArray();
        priors.put(pair.get(0).getAsInt(), pair.get(1).getAsDouble());
      }
      return new Estimate(row.value, priors);
    }

    private int place(int state, int action) {
      int index = states[state].actions.indexOf(action);
      if (index >= 0) return index;
      throw new IllegalArgumentException("action " + action + " is not legal in state " + state);
    }
  }

  /** Your tree as the flat list that a reply holds. `w` may be null. Null children are skipped. */
  public static <T> List<Map<String, Object>> exportTree(
      T root, Function<T, ?> action, ToDoubleFunction<T> n, ToDoubleFunction<T> w,
      Function<T, Iterable<? extends T>> children) {
    return exportTree(root, action, n, w, children, node -> null);
  }

  /** The same for a solver. `proven` gives null for a node that is not settled. */
  public static <T> List<Map<String, Object>> exportTree(
      T root, Function<T, ?> action, ToDoubleFunction<T> n, ToDoubleFunction<T> w,
      Function<T, Iterable<? extends T>> children, Function<T, ? extends Number> proven) {
    List<T> queue = new ArrayList<>(List.of(root));
    Map<T, Integer> places = new IdentityHashMap<>(Map.of(root, 0));
    List<Map<String, Object>> rows = new ArrayList<>();
    while (rows.size() < queue.size()) {
      T node = queue.get(rows.size());
      List<Integer> below = new ArrayList<>();
      for (T child : Objects.requireNonNullElse(children.apply(node), List.<T>of())) {
        if (child == null) continue;
        if (places.putIfAbsent(child, queue.size()) == null) queue.add(child);
        below.add(places.get(child));
      }
      Map<String, Object> row = new HashMap<>(Map.of("n", n.applyAsDouble(node), "children", below));
      if (!rows.isEmpty()) row.put("action", action.apply(node));
      if (w != null) row.put("w", w.applyAsDouble(node));
      Number value = proven.apply(node);
      if (value != null) row.put("proven", value);
      rows.add(row);
    }
    return rows;
  }

  /** Answers requests about the suite's games, until the input ends. */
  public static void serve(Map<String, ?> declarations, Search<Table, Integer> search) {
    Table[] game = {null}; // It is sent only when it changes.
    loop(declarations, request -> {
      if (request.has("moves")) {
        throw new IllegalStateException("the declarations name a game, but serve was given none");
      }
      if (request.has("game")) game[0] = GSON.fromJson(request.get("game"), Table.class);
      return searched(search, game[0], request.get("state").getAsInt(), request);
    });
  }

  /** The same for your own game. */
  public static <S, A, G extends Game<S, A>> void serve(
      Map<String, ?> declarations, G game, Search<G, S> search) {
    Map<String, Object> declared = new HashMap<>(declarations);
    if (!declared.containsKey("games")) declared.putIfAbsent("game", "game");
    loop(declared, request -> {
      S state = game.initial();
      for (JsonElement move : request.getAsJsonArray("moves")) {
        boolean named = move.getAsJsonPrimitive().isString();
        @SuppressWarnings("unchecked")
        A action = (A) (named ? move.getAsString() : (Object) move.getAsInt());
        state = game.apply(state, action);
      }
      if (request.get("op").getAsString().equals("rules")) return rules(game, state);
      return searched(search, game, state, request);
    });
  }

  private static <S, A> Object rules(Game<S, A> game, S state) {
    List<A> actions = game.actions(state);
    int player = game.player(state);
    Map<String, Object> reply = new HashMap<>(Map.of("player", player, "actions", actions));
    reply.put("text", game.describe(state));
    if (actions.isEmpty()) reply.put("payoff", game.payoff(state));
    else if (player == 0) reply.put("chance", actions.stream().map(a -> game.chance(state, a)).toList());
    return reply;
  }

  private static <G, S> Object searched(Search<G, S> search, G game, S state, JsonObject request)
      throws Exception {
    String op = request.get("op").getAsString();
    if (!op.equals("search")) throw new UnsupportedOperationException("unknown op: " + op);
    Result found =
        search.search(game, state, request.get("iterations").getAsInt(), request.get("seed").getAsLong());
    Map<String, Object> reply = new HashMap<>(found.more());
    reply.put("action", found.action());
    reply.put("tree", found.tree());
    return reply;
  }

  private interface Answer {
    Object to(JsonObject request) throws Exception;
  }

  private static void loop(Map<String, ?> declarations, Answer answer) {
    send(Map.of("protocol", 1, "declarations", declarations));
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(line -> {
      try {
        send(answer.to(JsonParser.parseString(line).getAsJsonObject()));
      } catch (Exception | AssertionError | StackOverflowError error) {
        StackTraceElement[] trace = error.getStackTrace();
        send(Map.of("error", error + (trace.length > 0 ? " at " + trace[0] : "")));
      }
    });
    System.exit(0); // An engine's thread pool would keep the program alive.
  }

  private static void send(Object message) {
    REPLIES.print(GSON.toJson(message) + "\n");
    REPLIES.flush();
  }
}
