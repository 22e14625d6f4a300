package git

import (
	"bufio"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"sync"

	"ccfg/core/parallel"
	"ccfg/core/vfs"
)

var errMissingObject = errors.New("is not in git's object store, and ccfg does not fetch it: check out the file")

// object is the content of a blob or a tree. One larger than vfs.MaxSize has a size and no data.
type object struct {
	// id is in raw bytes.
	id   string
	data []byte
	size int64
	err  error
}

// objectStore reads git's objects for all the snapshots of a checkout, through one "git cat-file" process.
type objectStore struct {
	*checkout
	blobs parallel.Memo[string, object]

	mutex  sync.Mutex
	batch  *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	// missingIDs has the objects of HEAD that a partial clone has not fetched. It is loaded after the first failure.
	missingIDs map[string]bool
	// submodules are closed together with this store.
	submodules []*objectStore
}

// readBlob starts git only if the file differs in the working tree. It compares hashes, which unlike the index's
// timestamps are not racy, are correct with line ending conversion and filters, and work for every revision.
func (o *objectStore) readBlob(e *entry) object {
	return o.blobs.Get(e.id, func() object {
		if data, ok := o.readWorkingFile(e); ok && hashBlob(data, len(e.id)) == e.id {
			return object{id: e.id, data: data, size: int64(len(data))}
		}
		return o.readObjectByID(e.id)
	})
}

// readWorkingFile returns the content or symlink target at e.path in the working tree.
func (o *objectStore) readWorkingFile(e *entry) ([]byte, bool) {
	disk, name := o.tree.FS(), path.Join(o.root, e.path)
	info, err := disk.Lstat(name)
	switch {
	case err == nil && info.Mode&fs.ModeSymlink != 0:
		target, err := disk.ReadLink(name)
		return []byte(target), err == nil
	case err == nil && info.Mode.IsRegular() && info.Size <= vfs.MaxSize:
		data, err := disk.ReadFile(name)
		return data, err == nil
	}
	return nil, false
}

func hashBlob(data []byte, idSize int) string {
	sum := sha1.New()
	if idSize == sha256Size {
		sum = sha256.New()
	}
	sum.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	sum.Write(data)
	return string(sum.Sum(nil))
}

func (o *objectStore) readObjectByID(id string) object {
	return o.readObjectByName(hex.EncodeToString([]byte(id)))
}

// readObjectByName accepts any object name of gitrevisions(7).
func (o *objectStore) readObjectByName(name string) object {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.missingIDs[name] {
		return object{err: errMissingObject}
	}
	found, err := o.requestObject(name)
	if err != nil {
		o.stopCatFile() // git exits on some missing blobs, so the next request needs a new process
		o.loadPartialCloneMissingIDs()
		return object{err: errMissingObject}
	}
	return found
}

// loadPartialCloneMissingIDs avoids starting a new git process for each further missing blob.
func (o *objectStore) loadPartialCloneMissingIDs() {
	if o.missingIDs != nil || !o.config().isPartialClone() {
		return
	}
	o.missingIDs = map[string]bool{}
	listed, _ := o.Run(o.root, "rev-list", "--quiet", "--objects", "--missing=print", "--no-walk", "HEAD")
	for line := range strings.FieldsSeq(listed) {
		if id, missing := strings.CutPrefix(line, "?"); missing {
			o.missingIDs[id] = true
		}
	}
}

func (o *objectStore) requestObject(name string) (found object, err error) {
	if o.batch == nil {
		if err := o.startCatFile(); err != nil {
			return found, err
		}
	}
	if _, err := io.WriteString(o.stdin, name+"\n"); err != nil {
		return found, err
	}
	header, err := o.stdout.ReadString('\n')
	if err != nil {
		return found, err
	}
	// The header is "ID KIND SIZE", or "NAME missing".
	if _, err := fmt.Sscanf(header, "%x %s %d", &found.id, new(string), &found.size); err != nil {
		return found, err
	}
	if found.size > vfs.MaxSize {
		o.stopCatFile()
		found.err = vfs.ErrTooLarge
		return found, nil
	}
	data := make([]byte, found.size+1)
	_, err = io.ReadFull(o.stdout, data)
	found.data = data[:found.size]
	return found, err
}

func (o *objectStore) startCatFile() error {
	batch := o.newCommand(o.root, "cat-file", "--batch")
	in, errIn := batch.StdinPipe()
	out, errOut := batch.StdoutPipe()
	if err := errors.Join(errIn, errOut, batch.Start()); err != nil {
		return err
	}
	o.batch, o.stdin, o.stdout = batch, in, bufio.NewReader(out)
	return nil
}

func (o *objectStore) close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.stopCatFile()
	for _, submodule := range o.submodules {
		submodule.close()
	}
}

func (o *objectStore) addSubmoduleStore(submodule *objectStore) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.submodules = append(o.submodules, submodule)
}

// stopCatFile kills the git process, if any. That is safe because it only reads.
func (o *objectStore) stopCatFile() {
	if o.batch != nil {
		_ = o.batch.Process.Kill()
		_ = o.batch.Wait()
		o.batch = nil
	}
}
