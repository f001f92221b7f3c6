package config

// Masking are the settings for secrets in the results of tools.
type Masking struct{}

func defaultMasking() Masking { return Masking{} }

func (m *Masking) keys() []key { return nil }
