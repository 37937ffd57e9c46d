"""Model folders, and their download and conversion to CTranslate2."""
