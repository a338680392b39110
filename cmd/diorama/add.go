package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
)

// addArgs holds the arguments of "new system" and "new component", which add files to an existing package.
type addArgs struct {
	Name string `arg:"" help:"Words of letters and digits, such as wall-jump or WallJump."`
	Dir  string `default:"." type:"existingdir" help:"The package's folder."`
}

var (
	validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*$`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

const maxNameLength = 64

// AfterApply validates the name. Its error is a usage error.
func (a *addArgs) AfterApply() error {
	if len(a.Name) > maxNameLength || !validName.MatchString(a.Name) {
		return fmt.Errorf("%q cannot be a name: it must start with a letter, and have at most %d ASCII letters and digits, with - or _ between words", a.Name, maxNameLength)
	}
	return nil
}

// add writes a file for each template, such as wall_jump_system.go for the name wall-jump and the template system.
func (a *addArgs) add(k *kong.Context, templates ...string) error {
	words := strings.FieldsFunc(wordStart.ReplaceAllString(a.Name, "$1-$2"), func(r rune) bool { return r == '-' || r == '_' })
	data := struct{ Package, Name, Exported, Private string }{Name: strings.ToLower(strings.Join(words, "-"))}
	for _, word := range words {
		data.Exported += strings.ToUpper(word[:1]) + word[1:]
	}
	data.Private = strings.ToLower(words[0]) + data.Exported[len(words[0]):]
	sources := map[string]string{}
	for _, template := range templates { // the suffix keeps a name such as boss-linux from acting as a build constraint
		sources[strings.ReplaceAll(data.Name, "-", "_")+"_"+template+".go"] = template
	}
	pkg, err := readPackage(a.Dir)
	if err != nil {
		return err
	}
	data.Package = pkg.name
	files, err := executeTemplates(data, sources)
	if err == nil {
		err = pkg.checkConflicts(files)
	}
	if err != nil {
		return err
	}
	return createFiles(k.Stdout, a.Dir, files)
}

type newSystemCommand struct{ addArgs }

func (c *newSystemCommand) Run(k *kong.Context) error { return c.add(k, "system", "system_test") }

type newComponentCommand struct{ addArgs }

func (c *newComponentCommand) Run(k *kong.Context) error { return c.add(k, "component") }
