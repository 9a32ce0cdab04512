"""Language models, through litellm."""
