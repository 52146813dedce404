"""Games for the engine's and the oracle's tests, and what a sound tree looks like."""

from hypothesis import Phase, settings

from mctscheck_spec.build import Turn, from_sketch

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=40, phases=[Phase.generate]
)


class Hooked:
    """A game that runs `hook(number, name)` before each call. It cannot be compiled."""

    def __init__(self, game, hook=None):
        self.game, self.hook, self.calls = game, hook, 0

    def __getattr__(self, name):
        method = getattr(self.game, name)
        if name not in ("actions", "apply", "player", "payoff"):
            raise AttributeError(name)

        def call(*arguments):
            self.calls += 1
            if self.hook:
                self.hook(self.calls, name)
            return method(*arguments)

        return call

    def initial(self):
        return self.game.initial()

    def at_call(self, number, action):
        self.calls = 0
        self.hook = lambda calls, _: calls == number and action()


def blind(children, knowledge, odds=()):
    return Turn(children, odds=odds, extra={"observations": (knowledge, knowledge)})


def after_a_deal(world, odds, seat=1):
    """The game, and its state after each card that chance may deal face down."""
    table = from_sketch(blind([world(card) for card in range(len(odds))], "deal", odds), seat)
    return table, [table.apply(0, card) for card in range(len(odds))]


def guess(card, cards, knowledge):
    return blind([1 if each == card else -1 for each in range(cards)], knowledge)


def guess_later_or_draw(card):
    """Action 0 always wins for one who knows the card, and otherwise mostly loses."""
    return blind([blind([guess(card, 3, "waited, passed")], "waited"), 0], "dealt")


def nodes(root):
    found = [root]
    for node in found:
        found += node.children or ()
    return found


def assert_whole(root):
    """No half iteration, no empty child and no virtual loss, in a game that pays +1 or -1."""
    for node in nodes(root):
        assert node.n > 0 or node is root
        assert abs(node.w) <= node.n and (node.n + node.w) % 2 == 0
        if node.children:
            own = node.n - sum(child.n for child in node.children)
            assert own == 1 or (own == 0 and node is root)
            assert abs(node.w - sum(child.w for child in node.children)) == own
