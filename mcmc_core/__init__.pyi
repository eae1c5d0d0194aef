from .errors import InputError as InputError
from .estimate import Estimate as Estimate
