// Command release builds static archives of mercer, from the root of the repository.
//
//	go run ./release [-version v1.0.0] [-o dist] [OS/ARCH...]
//
// Each holds the command, the manual, the example data, the workflow and the licences of
// all that is linked. The same commit and toolchain give the same bytes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

const command = "./cmd/mercer"

var (
	everyTarget = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	shipped     = []string{"README.md", "LICENSE", "docs/*", "testdata/*.*", "workflow/Snakefile", "workflow/*.yaml", "workflow/*/*.yaml"}
	// stamp is the time of every file; a zip has none earlier.
	stamp = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
)

func main() {
	version, dir := flag.String("version", "", "the version (default from git describe)"), flag.String("o", "dist", "the directory to write to")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = everyTarget
	}
	log.SetFlags(0)
	if err := release(*version, *dir, targets); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version, dir string, targets []string) (err error) {
	if version == "" {
		if version, err = run(nil, "git", "describe", "--tags", "--always", "--dirty"); err != nil {
			return fmt.Errorf("%w; give -version", err)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		system, processor, _ := strings.Cut(target, "/")
		a := archive{root: "mercer-" + version + "-" + system + "-" + processor, files: fstest.MapFS{}, windows: system == "windows"}
		if err := a.fill([]string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor}, version, dir); err != nil {
			return err
		}
		name, packed, err := a.pack()
		if err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), packed, 0o666)); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packed), name)
		fmt.Println(filepath.Join(dir, name))
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o666)
}

func run(env []string, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

type archive struct {
	root    string
	files   fstest.MapFS
	windows bool
}

func (a archive) fill(env []string, version, scratch string) error {
	program := "mercer"
	if a.windows {
		program += ".exe"
	}
	built := filepath.Join(scratch, a.root+".tmp")
	defer func() { _ = os.Remove(built) }()
	if _, err := run(env, "go", "build", "-trimpath", "-ldflags", "-s -w -X github.com/mercer/mercer/internal/cli.release="+version, "-o", built, command); err != nil {
		return err
	}
	if err := a.add(program, built, 0o755); err != nil {
		return err
	}
	if err := a.addMatches("", ".", shipped...); err != nil {
		return err
	}
	modules, errModules := run(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", command)
	goRoot, err := run(nil, "go", "env", "GOROOT")
	for line := range strings.Lines(modules + "\ngo " + goRoot) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		err = cmp.Or(errModules, err, a.addMatches(path.Join("licences", module), dir, "LICEN[CS]E*", "Licen[cs]e*", "COPYING*", "licenses/*"))
	}
	return err
}

// addMatches adds under a folder of the archive the files of a directory that match some patterns.
func (a archive) addMatches(folder, dir string, patterns ...string) error {
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(dir), pattern)
		for i := 0; i < len(names) && err == nil; i++ {
			err = a.add(path.Join(folder, names[i]), filepath.Join(dir, names[i]), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a archive) add(name, source string, mode fs.FileMode) error {
	data, err := os.ReadFile(source)
	name = path.Join(a.root, name)
	a.files[name] = &fstest.MapFile{Data: data, Mode: mode, ModTime: stamp}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		a.files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
	}
	return err
}

func (a archive) pack() (name string, data []byte, err error) {
	var packed bytes.Buffer
	if a.windows {
		w := zip.NewWriter(&packed)
		err = cmp.Or(w.AddFS(a.files), w.Close())
		return a.root + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = cmp.Or(w.AddFS(a.files), w.Close(), compressed.Close())
	return a.root + ".tar.gz", packed.Bytes(), err
}
