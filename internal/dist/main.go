// Command dist builds what a release offers for each platform: an archive with the binary and
// the manual, and a Python wheel with the binary and the plugin for pytest.
//
// Run it from the top of the checkout, as "make dist" does. Its arguments are platforms, such as
// linux/amd64; with none it builds for this machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const module = "github.com/ravel/ravel"

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version; by default, what git describe gives")
	folder := flag.String("o", "dist", "the folder to write to")
	flag.Parse()
	if *version == "" {
		*version = describeCheckout()
	}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{runtime.GOOS + "/" + runtime.GOARCH}
	}
	for _, name := range names {
		system, processor, _ := strings.Cut(name, "/")
		if err := release(platform{system, processor}, *version, *folder); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

// describeCheckout names the commit. A copy of the source without git has no version.
func describeCheckout() string {
	described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	if err != nil {
		return "unknown"
	}
	return strings.TrimSpace(string(described))
}

// A platform is a GOOS and a GOARCH.
type platform struct{ system, processor string }

// goCommand runs go for the platform, and returns what it prints.
func (p platform) goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.system, "GOARCH="+p.processor)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return string(output), err
}

func release(p platform, version, folder string) error {
	binary, err := build(p, version)
	if err != nil {
		return err
	}
	notices, err := collectNotices(p)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return errors.Join(writeArchive(folder, p, version, binary, notices), writeWheel(folder, p, version, binary, notices))
}

func build(p platform, version string) (file, error) {
	folder, err := os.MkdirTemp("", "ravel-dist-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(folder)
	binary := file{name: "ravel", executable: true}
	if p.system == "windows" {
		binary.name += ".exe"
	}
	path := filepath.Join(folder, binary.name)
	linking := "-s -w -X " + module + "/cmd.version=" + version
	if _, err := p.goCommand("build", "-trimpath", "-buildvcs=false", "-o", path, "-ldflags", linking, module); err != nil {
		return file{}, err
	}
	binary.content, err = os.ReadFile(path)
	return binary, err
}

func writeArchive(folder string, p platform, version string, binary, notices file) error {
	name := fmt.Sprintf("ravel-%s-%s-%s", version, p.system, p.processor)
	files := []file{binary.in(name), notices.in(name)}
	for _, root := range []string{"README.md", "CHANGELOG.md", "docs"} {
		err := fs.WalkDir(os.DirFS("."), root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			files = append(files, file{name: path, content: content}.in(name))
			return err
		})
		if err != nil {
			return err
		}
	}
	if p.system == "windows" {
		return save(filepath.Join(folder, name+".zip"), packZip, files)
	}
	return save(filepath.Join(folder, name+".tar.gz"), packTar, files)
}
