rate = 3
print("To do")
