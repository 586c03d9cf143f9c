"""EVALB's rules written out slowly and literally, and random tree pairs that reach their corners."""

import re

LEAVES = [
    *[("NN", "cat"), ("NN", "dog"), ("VB", "cat"), ("ADVP", "up"), ("PRT", "up"), (",", ","), (".", ".")],
    *[("''", "'"), ("POS", "'"), ("''", '"'), ("NN", '"'), (":", "/")],
]
LABELS = ["NP", "VP", "S", "ADVP", "PRT", "NP-SBJ", "X"]


def random_line(random, leaves, labels=LABELS):
    nodes = [f"({tag} {word})" for tag, word in leaves]
    for _ in range(random.randrange(2 * len(nodes))):
        start = random.randrange(len(nodes))
        end = start + random.randint(1, 3)
        nodes[start:end] = [f"({random.choice(labels)} {' '.join(nodes[start:end])})"]
    return f"(TOP {' '.join(nodes)})"


def random_pair(random, labels=LABELS):
    """Two trees that mostly share their words, with some tags changed and now and then a word lost."""
    gold = random.choices(LEAVES, k=random.randint(1, 8))
    retagged = [random.choice([other for other in LEAVES if other[1] == word]) for _, word in gold]
    test = [new if random.random() < 0.5 else old for old, new in zip(gold, retagged, strict=True)]
    if len(test) > 1 and random.random() < 0.1:
        del test[random.randrange(len(test))]
    return random_line(random, gold, labels), random_line(random, test, labels)


class Side:
    def __init__(self, line, parameters):
        self.leaves, self.brackets, self.quotes = [], [], []
        unclosed = []
        for tag, word, label in re.findall(r"\((\S+) ([^\s()]+)\)|\(([^\s()]+)|\)", line):
            if word:
                deleted = tag in parameters.deleted_labels
                if word in ("'", '"', "/") and tag in parameters.quote_labels:
                    opened = len(self.brackets)
                    self.quotes.append([len(self.leaves), deleted, (tag, word), list(unclosed), opened])
                self.leaves += [] if deleted else [(tag, word)]
            elif label:
                self.brackets.append([label, len(self.leaves), None])
                unclosed.append(self.brackets[-1])
            else:
                unclosed.pop()[2] = len(self.leaves)

    def restore(self, index):
        position, _, leaf, enclosing, opened = self.quotes[index]
        self.leaves.insert(position, leaf)
        for bracket in enclosing:
            bracket[2] += 1
        for bracket in self.brackets[opened:]:
            bracket[1:] = bracket[1] + 1, bracket[2] + 1
        for quote in self.quotes[index:]:
            quote[0] += 1


def judge(gold_line, test_line, parameters):
    """The status and, if it is 0, (matched, gold, test, words, correct tags, crossing)."""
    gold, test = Side(gold_line, parameters), Side(test_line, parameters)
    if not test.leaves:
        return 2, None
    if len(gold.leaves) != len(test.leaves):
        for t, (position, deleted, *_) in enumerate(test.quotes):
            for g, quote in enumerate(gold.quotes):
                if quote[0] == position and quote[1] != deleted:
                    test.restore(t) if deleted else gold.restore(g)
    if [word for _, word in gold.leaves] != [word for _, word in test.leaves]:
        return 1, None

    def same(one, other):
        return one == other or (one, other) in parameters.equal_labels or (other, one) in parameters.equal_labels

    def scored(side):
        cut = [(re.split("[-=]", label)[0], start, end) for label, start, end in side.brackets if start != end]
        return [bracket for bracket in cut if not any(same(bracket[0], d) for d in parameters.deleted_labels)]

    ours, theirs = scored(gold), scored(test)
    free = list(theirs)
    for label, *span in ours:
        for bracket in free:
            if list(bracket[1:]) == span and (same(label, bracket[0]) or not parameters.labelled):
                free.remove(bracket)
                break
    crossing = sum(any(a < s < b < e or s < a < e < b for _, a, b in ours) for _, s, e in theirs)
    tags = sum(same(one[0], other[0]) for one, other in zip(gold.leaves, test.leaves, strict=True))
    return 0, (len(theirs) - len(free), len(ours), len(theirs), len(gold.leaves), tags, crossing)
