"""What a model is made of: variables with their domains, and five primitive constraints."""
