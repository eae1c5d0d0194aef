"""What the picture reader takes. Kept apart, so that a page can say so without loading SciPy."""

MAX_PICTURE_BYTES = 50_000_000
MAX_PICTURE_PIXELS = 80_000_000  # above a 64-megapixel phone photo
PICTURE_SUFFIXES = ("png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp")
