package save

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall/js"

	"github.com/diorama/diorama/internal/codec/binary"
)

// browserStorage keeps a slot's save in localStorage, under this key. localStorage holds only text, so the save
// is in base64. The browser replaces an item atomically, so a write that fails leaves the previous save.
type browserStorage string

// userStorage returns the storage behind [UserSlot] in a browser.
func userStorage(gameName, name string) slotStorage {
	return browserStorage(gameName + "/" + name + ".save")
}

func (k browserStorage) String() string { return "localStorage " + string(k) }

func (k browserStorage) open() (io.ReadCloser, error) {
	item, err := storage("getItem", string(k))
	if err != nil {
		return nil, err
	}
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	file, err := base64.StdEncoding.DecodeString(item.String())
	if err != nil {
		return nil, binary.Corrupt("it is not base64")
	}
	return io.NopCloser(bytes.NewReader(file)), nil
}

func (k browserStorage) write(file []byte) error {
	_, err := storage("setItem", string(k), base64.StdEncoding.EncodeToString(file))
	return err
}

// storage calls a method of localStorage, and returns a JavaScript exception as an error. A browser throws when
// the storage is full. Where storage is forbidden, even reading the property throws, and syscall/js can recover
// only from an exception in a call, so the property is read through Reflect.get.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	store := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	if !store.Truthy() {
		return result, errors.New("there is no localStorage")
	}
	return store.Call(method, args...), nil
}
