"""Why a model announced an action, or didn't."""
