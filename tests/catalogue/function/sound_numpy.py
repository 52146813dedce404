"""Sound engines whose numbers and randomness come from numpy."""

import numpy as np

from catalogue.bases.uct import Uct
from catalogue.labels import sound


@sound()
class NumpyActions(Uct):
    def legal(self, state):
        return list(np.array(self.game.actions(state), dtype=np.int64))

    def generator(self, seed):
        np.random.seed(seed)
        return np.random

    def pick(self, state, actions):
        return np.int64(actions[self.rng.randint(len(actions))])


@sound()
class NumpyFloat32(Uct):
    def new_node(self, *description):
        node = super().new_node(*description)
        node.visits = node.total = np.float32(0)
        return node
