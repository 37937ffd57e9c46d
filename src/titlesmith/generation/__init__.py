"""From an abstract to candidate titles: model input, decoding and faithfulness."""
