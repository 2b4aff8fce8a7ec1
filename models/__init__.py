"""Detector, autoencoder, encoders and VLMs. Importing a module loads no model."""
