package importer

import (
	"testing"

	_ "cases/broken/missing"
)

func TestImporter(*testing.T) {}
