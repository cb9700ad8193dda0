"""Adds mail as an outside script does: outside_writer.py INBOX SENDER COUNT flock|mkdir"""
import fcntl
import os
import sys
import time

import yaml

inbox, sender, count, locks = sys.argv[1:]
for number in range(int(count)):
    while True:
        try:
            os.mkdir(inbox + ".lock.d")
            break
        except FileExistsError:
            time.sleep(0.002)
    with open(inbox + ".lock", "a") as lock:
        if locks == "flock":
            fcntl.flock(lock, fcntl.LOCK_EX)
        with open(inbox, encoding="utf-8") as file:
            messages = yaml.safe_load(file)["messages"] or []
        messages.append({"content": str(number), "from": sender, "id": f"{sender}{number}", "read": False})
        with open(f"{inbox}.{sender}", "w", encoding="utf-8") as file:
            yaml.safe_dump({"messages": messages}, file, allow_unicode=True)
        os.rename(file.name, inbox)
    os.rmdir(inbox + ".lock.d")
    time.sleep(0.05)
