//go:build extra

package tagged

import "testing"

func TestTagged(*testing.T) {}
