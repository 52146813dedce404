// An adapter for mctscheck. It passes as it stands: put your own engine in its place.
import java.util.*;

public class Starter {
  public static void main(String[] args) {
    // Every declaration is optional.
//: own
    Mctscheck.serve(Map.of("game", "my-game", "c", Math.sqrt(2)), new MyGame(), Starter::search);
//: any
    Mctscheck.serve(Map.of("c", Math.sqrt(2)), Starter::search);
//: all
  }

//: own
  static Mctscheck.Result search(MyGame game, String state, int iterations, long seed) {
//: any
  // The suite hands over its games. States and actions are ints.
  //   game.actions(state)        the legal actions; empty at the end of the game
  //   game.apply(state, action)  the next state
  //   game.player(state)         +1 or -1
  //   game.payoff(state)         at the end: the result for player +1, from -1 to 1
  static Mctscheck.Result search(Mctscheck.Table game, int state, int iterations, long seed) {
//: all
    if (game.actions(state).isEmpty()) return new Mctscheck.Result(null);
    StandIn root = new StandIn(state, 0, 0);
    int action = root.search(game, iterations, new SplittableRandom(seed)); // Call your engine here.
    // The action alone is enough for a check. With the tree, more rules can be checked.
    var tree = Mctscheck.exportTree(root, n -> n.action, n -> n.visits, n -> n.total, n -> n.children);
    return new Mctscheck.Result(action, tree);
  }

//: own
  // Put your game here. A state can be anything. An action is an Integer or a String.
  static class MyGame implements Mctscheck.Game<String, Integer> {
    static final int[][] LINES = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};

    public String initial() { return "........."; }

    // The legal actions; none at the end of the game.
    public List<Integer> actions(String board) {
      List<Integer> open = new ArrayList<>();
      if (payoff(board) != 0) return open;
      for (int i = 0; i < 9; i++) if (board.charAt(i) == '.') open.add(i);
      return open;
    }

    public String apply(String board, Integer i) {
      return board.substring(0, i) + (player(board) == 1 ? "X" : "O") + board.substring(i + 1);
    }

    // Who moves: +1 or -1.
    public int player(String board) { return board.replace(".", "").length() % 2 == 0 ? 1 : -1; }

    // At the end: the result for player +1, from -1 to 1.
    public double payoff(String board) {
      for (int[] line : LINES) {
        char a = board.charAt(line[0]);
        if (a != '.' && a == board.charAt(line[1]) && a == board.charAt(line[2])) return a == 'X' ? 1 : -1;
      }
      return 0;
    }
  }

//: all
  // A stand-in for your engine. Delete it.
  static class StandIn {
    final List<StandIn> children = new ArrayList<>();
    final int action, mover;
    double visits, total;
//: own
    final String state;

    StandIn(String state, int action, int mover) { this.state = state; this.action = action; this.mover = mover; }

    int search(MyGame game, int iterations, SplittableRandom random) {
//: any
    final int state;

    StandIn(int state, int action, int mover) { this.state = state; this.action = action; this.mover = mover; }

    int search(Mctscheck.Table game, int iterations, SplittableRandom random) {
//: all
      int me = game.player(state); // Totals are for this player.
      for (int i = 0; i < iterations; i++) {
        StandIn node = this;
        var path = new ArrayList<>(List.of(node));
        List<Integer> actions;
        while (!(actions = game.actions(node.state)).isEmpty() && node.children.size() == actions.size()) {
          double log = Math.log(node.visits);
          path.add(node = node.best(c -> me * c.mover * c.total / c.visits + Math.sqrt(2 * log / c.visits)));
        }
        var end = node.state;
        if (!actions.isEmpty()) {
          int next = actions.get(node.children.size());
          var child = new StandIn(end = game.apply(end, next), next, game.player(node.state));
          node.children.add(child);
          path.add(child);
        }
        while (!(actions = game.actions(end)).isEmpty()) end = game.apply(end, actions.get(random.nextInt(actions.size())));
        for (StandIn each : path) {
          each.visits += 1;
          each.total += me * game.payoff(end);
        }
      }
      return children.isEmpty() ? game.actions(state).get(0) : best(c -> c.visits).action;
    }

    StandIn best(java.util.function.ToDoubleFunction<StandIn> score) {
      return Collections.max(children, Comparator.comparingDouble(score));
    }
  }
}
