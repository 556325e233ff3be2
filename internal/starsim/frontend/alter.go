package frontend

import (
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
)

func (s *Session) alterTable(*syntax.AlterTable) error { return sqlerr.NotSimulated("ALTER TABLE") }
