"""Free text: its terms, their tf-idf weights, and the cosine between two texts."""
