"""N-gram patterns, their vocabulary and the consistency matrix."""
