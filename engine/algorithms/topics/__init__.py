"""Topic models: documents as mixtures of topics, topics as weights over words."""
