package wire

// A Library is one of the trusted libraries, or 0 for none.
type Library uint8

// Libraries is a set of trusted libraries.
type Libraries uint16

// The libraries that get some treatment of their own.
const (
	TLS      Library = 2
	Protobuf Library = 6
)

// libraryPaths has the import path of each. A library includes the packages below it.
var libraryPaths = [...]string{
	1:   "net/http",
	TLS: "crypto/tls",
	"golang.org/x/net/http2",
	"golang.org/x/net/websocket",
	"google.golang.org/grpc",
	Protobuf: "google.golang.org/protobuf",
	"github.com/gorilla/websocket",
	"github.com/coder/websocket",
	"nhooyr.io/websocket",
}

// AllLibraries is the set of all trusted libraries.
const AllLibraries Libraries = 1<<len(libraryPaths) - 2

// Path returns the import path of a library.
func (l Library) Path() string { return libraryPaths[l] }

// Set returns the set that has only this library.
func (l Library) Set() Libraries { return 1 << l }

// List returns the libraries of a set.
func (s Libraries) List() (list []Library) {
	for l := Library(1); int(l) < len(libraryPaths); l++ {
		if s&l.Set() != 0 {
			list = append(list, l)
		}
	}
	return list
}
