"""A LATS-style search on the Game of 24: a language model scores leaves, and the oracle judges.

pip install -r examples/requirements-lats.txt
python examples/lats_24.py HuggingFaceTB/SmolLM2-135M-Instruct
"""

import argparse
import random
from fractions import Fraction
from functools import cache
from itertools import combinations
from statistics import mean

from mctscheck import Estimate, solve
from mctscheck_engine import Engine

PROMPT = """Can these numbers make 24 with + - * /?
4 6: yes
5 7: no
1 1 2: no
2 3 4: yes
{}:"""


class TwentyFour:
    """One agent combines two numbers until one is left. A state is the sorted numbers."""

    def actions(self, numbers):
        return list(range(len(steps(numbers))))

    def apply(self, numbers, action):
        return steps(numbers)[action]

    def player(self, numbers):
        return 1

    def payoff(self, numbers):
        return 1.0 if numbers == (24,) else -1.0


@cache
def steps(numbers):
    found = set()
    for i, j in combinations(range(len(numbers)), 2):
        a, b, rest = numbers[i], numbers[j], [n for k, n in enumerate(numbers) if k not in (i, j)]
        results = [a + b, a - b, b - a, a * b, *(x / y for x, y in ((a, b), (b, a)) if y)]
        found |= {tuple(sorted([*rest, result])) for result in results}
    return sorted(found)


GAME = TwentyFour()


@cache
def truth(numbers):
    return solve(GAME, numbers).value


def language_model(name, scores):
    """A scorer from -1 to 1: the model's odds of " yes" against " no". It fills in `scores`."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name).float()
    answers = [tokenizer.encode(word, add_special_tokens=False)[0] for word in (" yes", " no")]

    def score(numbers):
        if numbers not in scores:
            prompt = tokenizer(PROMPT.format(" ".join(map(str, numbers))), return_tensors="pt")
            with torch.inference_mode():
                yes, no = model(**prompt).logits[0, -1, answers].softmax(0).tolist()
            scores[numbers] = yes - no
        return scores[numbers]

    return score


def solves(puzzle, score, iterations):
    """Whether the search reaches 24. It keeps its tree from step to step."""
    engine = Engine(
        GAME, puzzle, selection="uct", c=0.5, evaluator=lambda state: Estimate(score(state), {})
    )
    while (result := engine.search(iterations)).action is not None:
        engine.commit(result.action, result.version)
    return GAME.payoff(engine.position().state) > 0


def solvable_puzzles(count, rng):
    puzzles = set()
    while len(puzzles) < count:
        numbers = tuple(sorted(Fraction(rng.randint(1, 13)) for _ in range(4)))
        if truth(numbers) > 0:
            puzzles.add(numbers)
    return sorted(puzzles)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a causal language model: its Hugging Face name, or a folder")
    parser.add_argument("--puzzles", type=int, default=20)
    parser.add_argument("--iterations", type=int, default=60, help="for each step")
    options = parser.parse_args()
    puzzles, scores = solvable_puzzles(options.puzzles, random.Random(0)), {}
    scorers = {
        "the oracle": truth,
        "chance": lambda numbers: random.Random(str(numbers)).uniform(-1, 1),
        options.model: language_model(options.model, scores),
    }
    for name, score in scorers.items():
        solved = sum(solves(puzzle, score, options.iterations) for puzzle in puzzles)
        print(f"Scored by {name}: {solved} of {len(puzzles)} solved", flush=True)
    good, bad = ([s for state, s in scores.items() if truth(state) == v] for v in (1, -1))
    if good and bad:
        ranked = mean(one > other for one in good for other in bad)
        print(f"Of {len(scores)} states, it ranks a solvable one higher in {ranked:.0%} of pairs.")


if __name__ == "__main__":
    main()
