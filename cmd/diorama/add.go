package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
)

// part is the arguments of the commands that add to a package.
type part struct {
	Name string `arg:"" help:"Words of letters and digits, such as wall-jump or WallJump."`
	Dir  string `default:"." type:"existingdir" help:"The package's folder."`
}

var (
	partName  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*$`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

const maxName = 64

func (p *part) check() error {
	if len(p.Name) > maxName || !partName.MatchString(p.Name) {
		return fmt.Errorf("%q cannot be a name: it must start with a letter, and have at most %d ASCII letters and digits, with - or _ between words", p.Name, maxName)
	}
	return nil
}

// add writes a file for each template, named after the part and the template.
func (p *part) add(k *kong.Context, templates ...string) error {
	words := strings.FieldsFunc(wordStart.ReplaceAllString(p.Name, "$1-$2"), func(r rune) bool { return r == '-' || r == '_' })
	data := struct{ Package, Name, Exported, Private string }{Name: strings.ToLower(strings.Join(words, "-"))}
	for _, word := range words {
		data.Exported += strings.ToUpper(word[:1]) + word[1:]
	}
	data.Private = strings.ToLower(words[0]) + data.Exported[len(words[0]):]
	sources := map[string]string{}
	for _, template := range templates { // the ending keeps a name such as boss-linux from limiting the file to one platform
		sources[strings.ReplaceAll(data.Name, "-", "_")+"_"+template+".go"] = template
	}
	pkg, err := readPackage(p.Dir)
	if err != nil {
		return err
	}
	data.Package = pkg.name
	files, err := fill(data, sources)
	if err == nil {
		err = pkg.admit(files)
	}
	if err != nil {
		return err
	}
	return create(k.Stdout, p.Dir, files)
}

type newSystemCommand struct{ part }

func (c *newSystemCommand) AfterApply() error { return c.check() }

func (c *newSystemCommand) Run(k *kong.Context) error { return c.add(k, "system", "system_test") }

type newComponentCommand struct{ part }

func (c *newComponentCommand) AfterApply() error { return c.check() }

func (c *newComponentCommand) Run(k *kong.Context) error { return c.add(k, "component") }
