"""The default scorer: collaborative and content features, weighed by small networks that each dataset trains."""
