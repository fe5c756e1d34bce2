package os

import "ravel/memio"

func ravelPipe() (r, w *File, err error) {
	reader, writer := memio.Pipe()
	r, w = &File{&file{name: "|0"}}, &File{&file{name: "|1"}}
	r.pfd.RavelInit(reader, true)
	w.pfd.RavelInit(writer, true)
	return r, w, nil
}
