"""Grammar rules from CoNLL-U treebanks."""
