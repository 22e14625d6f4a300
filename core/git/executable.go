package git

import (
	"encoding/hex"
	"strings"

	"ccfg/core/vfs"
)

// StageExecutableBits sets the executable bit of the index entries of names. It stages no content and keeps each
// entry's flags. A file that is untracked, conflicted or in a submodule has no such entry, and is skipped.
func (cl Client) StageExecutableBits(tree *vfs.Tree, root string, names []string) error {
	c := cl.newCheckout(tree, root)
	for _, name := range names {
		relative, inside := c.toRepoPath(tree.Resolve(name))
		if !inside {
			continue
		}
		if e := c.trackedEntries().find(relative); e != nil && e.mode == modeRegular && !e.conflicted {
			if err := c.setExecutableBit(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *checkout) setExecutableBit(e *entry) error {
	pathspec := ":(literal)" + e.path
	if e.intentToAdd { // update-index would stage an empty file
		_, err := c.Run(c.root, "add", "--intent-to-add", "--chmod=+x", "--force", pathspec)
		return err
	}
	listing, err := c.Run(c.root, "ls-files", "-v", pathspec)
	if err != nil {
		return err
	}
	// --cacheinfo clears the flags. The same command restores them, so no index without them is ever written.
	args := []string{"update-index", "--cacheinfo", "100755", hex.EncodeToString([]byte(e.id)), e.path}
	if e.skipWorktree {
		args = append(args, "--skip-worktree", "./"+e.path)
	}
	if tag, _, _ := strings.Cut(listing, " "); tag != strings.ToUpper(tag) {
		args = append(args, "--assume-unchanged", "./"+e.path)
	}
	_, err = c.Run(c.root, args...)
	return err
}
