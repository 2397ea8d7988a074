"""The default method: many simple signals of taste, weighed by small networks that each dataset trains anew."""
