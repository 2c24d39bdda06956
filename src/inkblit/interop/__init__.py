"""Other libraries' pictures: arrays of channels, Pillow images and pygame surfaces."""
