# Runs as root of the new namespaces: enter.sh IP MOUNT UNSHARE EMPTY_FOLDER KEEP... -- COMMAND...
# KEEP names the folders in /tmp that the test itself needs.
set -e
ip=$1 mount=$2 unshare=$3 new_tmp=$4
shift 4

"$ip" link set lo up

# Codex and OpenClaw keep sockets and locks in /tmp whatever TMPDIR says, so /tmp is replaced.
"$mount" -t tmpfs tmpfs "$new_tmp"
while [ "$1" != -- ]; do
    mkdir -p "$new_tmp/$1"
    "$mount" --rbind "/tmp/$1" "$new_tmp/$1"
    shift
done
"$mount" --no-mtab --move "$new_tmp" /tmp

# The test is an ordinary user, whoever started it. This shell stays as process 1 and reaps
# orphans; when it exits, the kernel ends the rest.
"$unshare" --map-user=1000 --map-group=1000 "$@"
exit
