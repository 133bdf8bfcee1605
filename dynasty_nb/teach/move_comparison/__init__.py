"""Says why one move is better than another, from the view of the seat that chooses between them.

`playouts` plays both to the end of the hand. `this_trick` words what each does now, `rest_of_hand` the largest
difference later on, and `explanations` joins those sentences.
"""

from .explanations import compute_advantage, compute_difference, compute_drawback

__all__ = ["compute_advantage", "compute_difference", "compute_drawback"]
