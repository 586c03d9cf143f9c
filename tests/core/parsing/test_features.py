"""The choice of features, against a loop over each word and group."""

import numpy as np
import pytest

from nfc_cli.core.model.folder import open_model
from nfc_cli.core.parsing.dependencies import DependencyParser
from nfc_cli.core.parsing.features import FeatureChooser


@pytest.mark.parametrize(("model", "language"), [("en-fast", "en"), ("multi", "fi")])
def test_each_group_gets_its_best_allowed_value_and_the_first_of_equals(model, language):
    classes, random = DependencyParser.of(open_model(model)).classes, np.random.default_rng(1)
    own, values = classes.of(language), [value for group in classes.features for value in group]
    tags = random.choice(sorted(own.features), 200).tolist()
    scores = random.integers(-2, 3, (len(tags), len(values))).astype(np.float32)

    def expected(tag, row):
        groups = (
            [at for at in own.features[tag] if group.start <= at < group.stop] for group in classes.feature_groups()
        )
        best = (values[max(columns, key=row.__getitem__)] for columns in groups)
        return "|".join(value for value in best if value != "_") or "_"

    found = FeatureChooser(classes, own).best(np.array(list(map(classes.upos.index, tags))), scores)
    assert found == list(map(expected, tags, scores))
