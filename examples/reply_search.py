"""A small search over a model's replies. It asks for several at once, and knows no end."""

import asyncio
import math
from dataclasses import dataclass, field


@dataclass(eq=False)
class Node:
    replies: tuple
    parent: Node | None = None
    children: list = field(default_factory=list)
    visits: int = 0
    total: float = 0.0
    score: float = 0.0

    def ucb(self):
        return self.total / self.visits + math.sqrt(math.log(self.parent.visits) / self.visits)


async def grow(reply_to, judge, iterations, width=3):
    """`reply_to` and `judge` take the replies so far. Returns the root and the best node."""

    async def child_of(parent):
        child = Node((*parent.replies, await reply_to(parent.replies)), parent)
        child.score = await judge(child.replies)
        return child

    root, nodes = Node(()), []
    for _ in range(iterations):
        leaf = root
        while leaf.children:
            leaf = max(leaf.children, key=Node.ucb)
        for arrival in asyncio.as_completed(
            [asyncio.create_task(child_of(leaf)) for _ in range(width)]
        ):
            node = child = await arrival
            leaf.children.append(child)
            nodes.append(child)
            while node:
                node.visits += 1
                node.total += child.score
                node = node.parent
    return root, max(nodes, key=lambda node: node.score)
